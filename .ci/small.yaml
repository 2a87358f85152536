seeds: [0]
simulation: {machines: [loader], duration_s: 80}
synthetic: {duration_s: 80}
