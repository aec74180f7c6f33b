# conda env create -f envs/cuda.yaml
# pyproject.toml names the Python packages; conda adds what pip cannot.
name: ledesmith-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - openjdk=21
  - lbzip2
  - pytorch-gpu>=2.9
  - pip
  - pip:
      - -e ..
