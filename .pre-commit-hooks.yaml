- id: sctype
  name: sctype
  description: Find mixed tokens, scales and financial meanings in Solidity
  entry: sctype
  language: python
  files: (\.sol|_f?types\.txt|sctype\.toml|sctype-baseline\.json)$
  # An edit in one file can contradict another, so the whole project is checked.
  pass_filenames: false
