- insert:
    - id: context-doctor
      name: dsh-context-doctor
