# Read by `dagster dev` in this folder where DAGSTER_HOME is not set.
telemetry:
  enabled: false
