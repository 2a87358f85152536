$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  recordings: {type: [string, "null"], minLength: 1, pattern: "^[^{}<>]*$", description: A recordings sheet or a folder of class folders.}
  apply:
    description: Trained models by name, each with the files and folders that it is to label.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [model, audio]
      properties: {model: {type: string}, audio: {type: array, items: {type: string}, minItems: 1}}
  crossval: {type: boolean, description: Whether to score whole clips by cross-validation.}
  lecture:
    description: Folders of class folders for the lecture's figures, and a track to transcribe.
    type: object
    additionalProperties: false
    properties:
      clips: &path {type: [string, "null"], minLength: 1, pattern: "^[^{}<>]*$"}
      hits: *path
      track: *path
  results: {type: string, minLength: 1, pattern: "^[^{}<>]*$", description: The folder that the run writes to.}
  dataset: {enum: [null, utah, mixtures, site_days, esc10], description: A public data set to run on.}
  fetch:
    description: A git repository's address, a local clone or a plain folder, and the commit to take.
    type: object
    additionalProperties: false
    properties:
      source: {type: [string, "null"], minLength: 1}
      commit: {type: [string, "null"], pattern: "^[0-9a-f]{40}$"}
  utah:
    description: Each machine's folder in the repository, with its recording's name and its label offset.
    type: object
    additionalProperties: false
    properties:
      machines:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          required: [audio]
          properties: {audio: {type: string}, offset_s: {type: number}}
  mixtures:
    description: Each task's classes and the background's, as words from the class folders' names.
    type: object
    additionalProperties: false
    properties:
      tasks: {type: object, additionalProperties: {type: array, items: {type: string}, minItems: 2}}
      background: {type: array, items: {type: string}}
      seed: {type: integer, minimum: 0}
  site_days:
    description: Each task's classes and its neighbour, and the two backgrounds, as words from folders' names.
    type: object
    additionalProperties: false
    properties:
      tasks:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          required: [classes, neighbour]
          properties: {classes: {type: array, items: {type: string}, minItems: 2}, neighbour: {type: string}}
      background: {type: array, items: {type: string}, maxItems: 2}
      seed: {type: integer, minimum: 0}
  methods:
    description: Names from the registry of methods, which supplies the allowed values.
    type: array
    items: {type: string}
    minItems: 1
    uniqueItems: true
  seeds:
    description: Each seed repeats the split and the training.
    type: array
    items: &seed {type: integer, minimum: 0, maximum: 4294967295}
    minItems: 1
    uniqueItems: true
  activities:
    description: Each class with the activity names that it stands for.
    type: object
    additionalProperties: {type: array, items: &name {type: string, minLength: 1}}
  roles:
    description: The activities that count as work, as idling and as stops, where their names do not tell.
    type: object
    additionalProperties: false
    properties: {working: &names {type: array, items: *name}, idle: *names, stopped: *names}
  clock:
    description: The site's time zone, and that of recorders' clocks which state none.
    type: object
    additionalProperties: false
    properties: {zone: &zone {type: [string, "null"], minLength: 1}, recorder_zone: *zone}
  shifts:
    description: Each shift's hours by the clock, as in 07:00-17:00.
    type: object
    additionalProperties: {type: string}
  idle_rates:
    description: What an hour of idling burns and costs, for all machines and for each by its name.
    type: object
    additionalProperties: false
    properties:
      fuel_l_per_h: &cost {type: number, minimum: 0}
      co2_kg_per_l: *cost
      price_per_l: *cost
      cost_per_h: *cost
      currency: {type: string}
      machines:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          properties: {fuel_l_per_h: *cost, co2_kg_per_l: *cost, price_per_l: *cost, cost_per_h: *cost}
  flag_columns:
    description: Headings of label tables, each with the class of the rows that have a 1 under it.
    type: object
    additionalProperties: *name
  label_columns:
    description: The headings of label tables' columns, where the known ones do not decide.
    type: object
    additionalProperties: false
    properties: {start: *name, end: *name, duration: *name, label: *name, recording: *name}
  window_s: &window {type: number, minimum: 0.1, maximum: 60, description: The length of a labelled window.}
  train_s: {type: number, exclusiveMinimum: 0, description: Training seconds for each activity.}
  folds: {type: integer, minimum: 2, maximum: 100, description: The folds of train and crossval.}
  denoise: {type: boolean, description: Whether the paper's methods enhance the audio first.}
  stft:
    description: The spectrogram of the paper's methods.
    type: object
    additionalProperties: false
    properties:
      rate_hz: &rate {type: integer, minimum: 4000, maximum: 192000}
      window_samples: &samples {type: integer, minimum: 16, maximum: 8192}
      dft_samples: *samples
      hop_samples: *samples
  svd:
    description: The number of singular vectors kept.
    type: object
    additionalProperties: false
    properties:
      rank: &count {type: integer, minimum: 1}
  kmeans:
    description: The size of the codebook, and how many starts K-means tries.
    type: object
    additionalProperties: false
    properties:
      clusters: &clusters {type: integer, minimum: 2, maximum: 1024}
      restarts: *count
  svm:
    description: The kernel, the search for C and gamma, and the most examples used in search and training.
    type: object
    additionalProperties: false
    properties:
      kernel: {enum: [rbf, linear]}
      log2_range: {type: array, items: {type: integer, minimum: -20, maximum: 20}, minItems: 2, maxItems: 2}
      folds: &folds {type: integer, minimum: 2}
      coarse_step: *count
      search_size: &size {type: integer, minimum: 20, maximum: 20000}
      train_size: *size
  frame_svm:
    description: How many frames the baselines draw from the training windows.
    type: object
    additionalProperties: false
    properties:
      train_frames: *size
  knn:
    description: The lecture's features, their summary and scaling, the distance, and the values of K to try.
    type: object
    additionalProperties: false
    properties:
      rate_hz: *rate
      window_samples: *samples
      hop_samples: *samples
      features: {type: array, items: {enum: [zcr, centroid, bands, mfcc]}, minItems: 1, uniqueItems: true}
      statistics:
        type: array
        items: {enum: [mean, variance, delta_mean, delta_variance]}
        minItems: 1
        uniqueItems: true
      range_db: {type: number, minimum: 0}
      scaling: {enum: [range, standard, separation]}
      distance: {enum: [manhattan, euclidean, minkowski, chebyshev, cosine]}
      p: {type: number, exclusiveMinimum: 0, maximum: 100}
      k: {type: array, items: *count, minItems: 1, uniqueItems: true}
      folds: *folds
  foreground:
    description: Which parts of the foreground method are used.
    type: object
    additionalProperties: false
    properties:
      events: &switch {type: boolean}
      background_class: *switch
      texture: *switch
      summary: *switch
      smoothing: *switch
      durations: *switch
      unknown: *switch
      altered_copies: *switch
  embedding:
    description: A pretrained network's TFLite file, its sample rate, and the time between its embeddings.
    type: object
    additionalProperties: false
    properties: {model: *path, rate_hz: *rate, hop_s: *window}
  synthetic:
    description: The synthetic spectrograms, and how difficult they are.
    type: object
    additionalProperties: false
    properties:
      seed: *seed
      duration_s: {type: number, minimum: 30, maximum: 7200}
      bins: {type: integer, minimum: 16, maximum: 4097}
      segment_s: &segment {type: array, items: {type: number, minimum: 2}, minItems: 2, maxItems: 2}
      event_s: &span {type: array, items: &positive {type: number, exclusiveMinimum: 0}, minItems: 2, maxItems: 2}
      event_share: &share {type: number, exclusiveMinimum: 0, maximum: 1}
      separation: &fraction {type: number, minimum: 0, maximum: 1}
      event_width: *positive
      event_jitter: *fraction
      background_width: *positive
      background_jitter: *fraction
      background_drift_s: &amount {type: number, minimum: 0}
      noise: *amount
  sweep:
    description: The values that each synthetic setting takes in the difficulty figure. An empty list skips it.
    type: object
    additionalProperties: false
    properties:
      event_share: {type: array, items: *share}
      separation: {type: array, items: *fraction}
      noise: {type: array, items: *amount}
      background_drift_s: {type: array, items: *amount}
  ablations:
    description: The seeds of the ablations, and the values that each setting takes. An empty list skips it.
    type: object
    additionalProperties: false
    properties:
      seeds: {type: array, items: *seed, minItems: 1, uniqueItems: true}
      denoise: {type: array, items: *switch}
      rank: {type: array, items: *count}
      clusters: {type: array, items: *clusters}
      kernel: {type: array, items: {enum: [rbf, linear]}}
      window_s: {type: array, items: *window}
      train_s: {type: array, items: *positive}
      smoothing_weight: {type: array, items: *amount}
      without:
        type: array
        items: {enum: [nothing, events, background_class, texture, summary, smoothing, durations, unknown, altered_copies]}
  simulation:
    description: The simulated machine recordings.
    type: object
    additionalProperties: false
    properties:
      machines:
        description: Names of presets, which supply the allowed values.
        type: array
        items: {type: string}
        uniqueItems: true
      seed: *seed
      duration_s: {type: number, minimum: 30, maximum: 86400}
      rate_hz: {type: integer, minimum: 8000, maximum: 192000}
      segment_s: *segment
      burst_s: *span
      working_share: *share
      site_noise_db: {type: number, minimum: -100, maximum: 40}
