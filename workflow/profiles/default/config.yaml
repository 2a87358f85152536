# What ./run and `sitesound run` use, unless --profile names another.
cores: all
rerun-incomplete: true
scheduler: greedy
