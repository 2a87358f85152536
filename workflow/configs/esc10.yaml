# Every method on the official folds of ESC-10 (Piczak, 2015; CC BY 3.0, with credits in its README.txt).
dataset: esc10
results: results/esc10
crossval: true
fetch:
  source: https://github.com/karolpiczak/ESC-10
  commit: 553c8f1743b9dba6b282e1323c3ca8fa76923448  # Later commits drop the audio.
