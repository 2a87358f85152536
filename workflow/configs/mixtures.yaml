# Weakly labelled recordings mixed from ESC-10 (Piczak, 2015; CC BY 3.0, with credits in its README.txt).
dataset: mixtures
results: results/mixtures
fetch:
  source: https://github.com/karolpiczak/ESC-10
  commit: 553c8f1743b9dba6b282e1323c3ca8fa76923448  # Later commits drop the audio.
mixtures:
  seed: 0
  background: [rain, sea]
  tasks:
    saw_rotor: [chainsaw, helicopter]
    dog_rooster: [dog, rooster]
    tick_fire: [clock, fire]
    sneeze_dog: [sneeze, dog]
    cry_rooster: [baby, rooster]
    saw_tick: [chainsaw, clock]
    rotor_fire: [helicopter, fire]
    four_way: [chainsaw, helicopter, dog, baby]
