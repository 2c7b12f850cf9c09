- id: morphkit-validate
  name: morphkit validate
  description: Rejects facial rigs whose shapes are missing, dead or wrong. Needs morphkit on the PATH.
  entry: morphkit validate --quiet
  language: system
  files: (?i)\.(glb|gltf|vrm|fbx)$
  # morphkit runs its inputs in parallel by itself.
  require_serial: true
- id: morphkit-validate-npm
  name: morphkit validate
  description: The same, with the npm package that your project has installed.
  entry: npx --no -- morphkit validate --quiet
  language: system
  files: (?i)\.(glb|gltf|vrm|fbx)$
  require_serial: true
