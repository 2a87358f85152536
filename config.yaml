# The defaults of the workflow and of the command. docs/configuration.md explains them.
# "Ours" marks a number that the paper does not give.

recordings: null  # A recordings sheet or a folder of class folders; null runs on generated data.
dataset: null  # Set by the files in workflow/configs, like the next four.
fetch: {source: null, commit: null}
utah: {machines: {}}
mixtures: {tasks: {}, background: [], seed: 0}
site_days: {tasks: {}, background: [], seed: 0}
apply: {}  # For instance {digger: {model: digger.model, audio: [monday, tuesday.wav]}}.
crossval: false  # True scores whole clips by cross-validation, as `sitesound crossval` does.
lecture: {clips: null, hits: null, track: null}  # For `./run lecture`; null is generated.
results: results
plugins: []  # Python files or modules with methods of your own.
methods: [svm_only, svm_filtered, cluster_histogram, knn, foreground]
seeds: [0, 1, 2, 3, 4]

activities: {}  # For instance {major: [digging, loading], minor: [swinging]}.
flag_columns: {}  # For instance {Act 1: major, Act 2: minor}.
label_columns: {}  # For instance {start: Cue in, end: Cue out, label: Remark}.
window_s: 1.0  # Unless you set this, `train` gives foreground and embedding a quarter of a second.
train_s: 35  # For each activity, where the sheet gives no split.
folds: 5  # For `sitesound train`, and for `sitesound crossval` where the sheet gives none.

# For `sitesound predict` and `apply`.
roles: {working: [], idle: [], stopped: []}  # For activities whose names do not tell.
clock:
  zone: null  # The site's, such as Europe/London. Null shows each file's time as it is written.
  recorder_zone: null  # Of recorders' clocks that state none, if it is not the site's.
shifts: {}  # For instance {day: 07:00-17:00, night: 22:00-06:00}.
idle_rates: {}  # For instance {fuel_l_per_h: 4, co2_kg_per_l: 2.7, price_per_l: 1.5, currency: EUR}.

denoise: true
stft:
  rate_hz: 44100
  window_samples: 512
  dft_samples: 1024
  hop_samples: 256
svd:
  rank: 10  # R; ours.
kmeans:
  clusters: 8  # K.
  restarts: 4  # Ours.
svm:
  kernel: rbf
  log2_range: [-7, 6]  # Of C and of gamma.
  folds: 10
  coarse_step: 3  # Ours, like the two sizes. 1 tries the whole grid.
  search_size: 400
  train_size: 4000
frame_svm:
  train_frames: 2000  # Ours.

knn:
  rate_hz: 44100
  window_samples: 2048
  hop_samples: 1024
  features: [zcr, centroid, bands, mfcc]
  statistics: [mean, variance, delta_mean, delta_variance]
  range_db: 25  # Frames further below a window's loudest are left out. Ours, like the next.
  scaling: separation
  distance: manhattan
  p: 2  # For the distance minkowski.
  k: [1, 3, 5, 7, 9, 15, 21]
  folds: 5

# The parts of our method. The ablations turn them off one at a time.
foreground:
  events: true
  background_class: true
  texture: true
  summary: true
  smoothing: true
  durations: true
  unknown: true
  altered_copies: true

# The method on a pretrained network. It needs the embedding extra.
embedding:
  model: null  # A TFLite file that takes audio samples.
  rate_hz: 48000  # The rate that the network expects. This is BirdNET's.
  hop_s: 1.5

# Section 4.1's spectrograms. Every number is ours. Frequencies are fractions of the band.
synthetic:
  seed: 0
  duration_s: 300
  bins: 128
  segment_s: [8, 25]
  event_s: [0.01, 0.03]
  event_share: 0.15
  separation: 0.15
  event_width: 0.04
  event_jitter: 0.015
  background_width: 0.25
  background_jitter: 0.1
  background_drift_s: 1.0
  noise: 0.1

# Each value replaces the one above in turn.
sweep:
  event_share: [0.02, 0.05, 0.15, 0.3, 0.7]
  separation: [0.005, 0.01, 0.03, 0.15]
  noise: [0.1, 0.5, 1.0, 2.0]
  background_drift_s: [0, 0.1, 1.0]

# `./run ablations` tries each value in turn.
ablations:
  seeds: [0, 1]
  denoise: [true, false]
  rank: [2, 5, 10, 40]
  clusters: [4, 8, 16, 64]
  kernel: [linear, rbf]
  window_s: [0.5, 1, 2, 4]
  train_s: [10, 35, 70, 150]
  smoothing_weight: [0, 0.25, 0.5, 1, 2]
  without: [nothing, events, background_class, texture, summary, smoothing, durations, unknown, altered_copies]

simulation:
  machines: [loader, backhoe, compactor, large_excavator, medium_excavator, dozer, small_excavator, mixer]
  seed: 0
  duration_s: 200
  rate_hz: 44100
  segment_s: [8, 25]
  burst_s: [0.5, 2.0]
  working_share: 0.55
  site_noise_db: 0  # Relative to the idling engine.
