version: 1
labels: [cat, dog, fox]
buckets: {pet: [cat, dog]}
unit: home
weightings: {traffic: {column: weight}}
costs: {cross_bucket: 5, within_bucket: 1}
gates: [{metric: strict_accuracy, min: 0.1}]
