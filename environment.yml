# From the root of a clone: conda env create -f environment.yml
name: fairkit
channels: [conda-forge]
dependencies:
  - python=3.11
  - pytorch-cpu=2.13.0  # for an NVIDIA card: pytorch-gpu
  - pip
  - pip:
      - --editable .[book,dev]
