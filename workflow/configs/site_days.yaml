# Train on one recording and label four other days, all mixed from ESC-10 (Piczak, 2015; CC BY 3.0, with
# credits in its README.txt). Models are trained as by `sitesound train`, and scored by time.
dataset: site_days
results: results/site_days
methods: [cluster_histogram, knn, foreground]
fetch:
  source: https://github.com/karolpiczak/ESC-10
  commit: 553c8f1743b9dba6b282e1323c3ca8fa76923448  # Later commits drop the audio.
site_days:
  seed: 0
  background: [rain, sea]  # The second is that of the moved day.
  tasks:
    saw_rotor: {classes: [chainsaw, helicopter], neighbour: dog}
    dog_rooster: {classes: [dog, rooster], neighbour: chainsaw}
    tick_fire: {classes: [clock, fire], neighbour: helicopter}
    sneeze_dog: {classes: [sneeze, dog], neighbour: clock}
    cry_rooster: {classes: [baby, rooster], neighbour: fire}
    saw_tick: {classes: [chainsaw, clock], neighbour: baby}
    rotor_fire: {classes: [helicopter, fire], neighbour: rooster}
    four_way: {classes: [chainsaw, helicopter, dog, baby], neighbour: sneeze}
