# One column for each number format.
constant: {type: constant, value: 3}
uniform: {type: uniform, min: 1, max: 2d6}
expression: {type: expression, expression: "<party:level:1> * 10 + d10"}
binomial: {type: binomial, extra: 12, probability: 0.25}
gaussian: {type: gaussian, min: 150, max: 200, mean: 172, std-dev: 8, decimals: 0}
skew_normal: {type: skew_normal, min: 16, max: 90, mean: 35, std-dev: 12, skewness: 0.8, decimals: 0}
log_normal: {type: log_normal, min: 1, max: 500, mean: 30, std-dev: 25, decimals: 2}
triangle: {type: triangle, min: 1, max: 12, mode: 3, decimals: 1}
beta: {type: beta, min: 0, max: 100, alpha: 5, beta: 2, decimals: 0}
weighted: {type: weighted, weights: {1: 80, 10: 15, 100: 5}}
exponential: {type: exponential, max: 120, mean: 20, decimals: 0}
