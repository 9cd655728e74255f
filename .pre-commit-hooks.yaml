- id: context-doctor
  name: context-doctor check
  description: Fail when the context that a repository adds to an agent's requests is too large or broken.
  entry: context-doctor check --staged
  language: python
  # Any file can matter: one that an instruction imports, or a deleted one that it names.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
