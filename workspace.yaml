# FOURCOUNTS_PROJECT=my-eval dagster dev
# `fourcounts ui -p my-eval` loads the same module, with the runs that the CLI recorded.
load_from:
  - python_module:
      module_name: fourcounts.pipelines.workspace
      location_name: fourcounts
