- id: morphkit-validate
  name: morphkit validate
  description: Rejects facial rigs whose shapes are missing, dead or wrong. Needs morphkit on the PATH.
  entry: morphkit validate --quiet
  language: system
  files: (?i)\.(glb|gltf|vrm|fbx)$
  # morphkit runs its inputs in parallel by itself.
  require_serial: true
