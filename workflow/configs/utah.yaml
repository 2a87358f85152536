# Ten real construction machines. The repository has no licence; cite Sherafat, Rashidi, Lee and Ahn,
# Sensors 19(19):4286, 2019.
dataset: utah
results: results/utah
fetch:
  source: https://github.com/BehnamSherafat/Hybrid-Kinematic-Acoustic-Activity-Recognition-using-Machine-Learning-and-Data-Fusion
  commit: dac26b0af7e9df1ac2107def14f48c12abc58825
flag_columns: {Act 1: major, Act 2: minor}
utah:
  # Label times are taken to count from the start of the uncut recording. The comments give the seconds
  # that the lab's script cuts off; if the labels count from there, set offset_s to that.
  machines:
    CAT 259D: {audio: ZOOM0020_ori.wav}  # 2.2244
    CAT 305.5E2: {audio: ZOOM0030_ori.wav}
    CAT 308E: {audio: ZOOM0022_ori.wav}  # 1.5706
    CAT 938M: {audio: ZOOM0083_ori.wav}  # 0.8, but the script's own boundaries confirm an offset of 0.
    Concrete Truck: {audio: ZOOM0034_ori.wav}
    Crawler Dozer 850K: {audio: ZOOM0054_ori.wav}  # 0.07
    Jackhammer: {audio: ZOOM0033_ori.wav}  # 0.4748, but the script's own boundaries confirm an offset of 0.
    SkyJack SJ6826 RT: {audio: ZOOM0018_ori.wav}
    Vibrator: {audio: ZOOM0085_ori.wav}  # 1.4
    # For this lift, the lab's script has boundaries at 43.8, 53.3, 54.3, 71.8 and 72.8 s, where its sheet
    # has 47, 58, 59, 76 and 77. No one offset reconciles them. We use the sheet, which may be 3-5 s late.
    XTREME xrm 842 lift: {audio: ZOOM0019_ori.wav}
