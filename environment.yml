# From the checkout: micromamba create --file environment.yml
name: sitesound
channels:
  - conda-forge
dependencies:
  - python=3.11
  - git
  - pip
  - pip:  # Snakemake is not on conda-forge.
      - --requirement requirements.txt
      - --editable .
