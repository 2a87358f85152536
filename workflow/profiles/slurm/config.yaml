# What `./run --slurm` uses. Threads, memory and run time are in the rules; docs/clusters.md has the rest.
executor: slurm
jobs: 100
local-cores: 2
retries: 2  # Each doubles the memory and the run time.
keep-going: true
latency-wait: 60  # For shared file systems.
rerun-incomplete: true
scheduler: greedy
slurm-init-seconds-before-status-checks: 10
