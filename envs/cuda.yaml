# conda env create -f envs/cuda.yaml
# pyproject.toml names the Python packages; conda adds what pip cannot. On Linux, pip's torch has CUDA.
name: ledesmith-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - openjdk=21
  - lbzip2
  - pip
  - pip:
      - -e ..
