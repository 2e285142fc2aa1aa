- id: wadi
  name: wadi check
  description: Checks Nomad jobspecs, templates and packs. It needs the wadi command on the PATH.
  entry: wadi check
  language: system
  # A job can read any file, so the whole repository is checked, whatever changed.
  pass_filenames: false
  always_run: true
