# conda env create -f envs/cpu.yaml
# pyproject.toml names the Python packages; conda adds what pip cannot.
name: ledesmith-cpu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - openjdk=21
  - lbzip2
  - pytorch-cpu>=2.9
  - pip
  - pip:
      - -e ..
