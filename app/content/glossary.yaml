# What each symbol means in the lessons. A lesson's `symbols` take precedence.
x: an input
y: an output; without an index in a matrix formula, the vector of all of them. With a hat, a prediction
X: the input, as a random variable
Y: the output, as a random variable
i: counts the points
j: counts the features
n: the number of points
d: the number of features
m: the number of inputs
Q: the degree of a polynomial
w: a weight, or the vector of all of them. With a hat, its estimate
A: the design matrix, with a row for each point and a column for each feature
D: the data
E: the expectation, or mean
I: the identity matrix
L: the loss, here the sum of squared residuals
N: the Gaussian distribution, given its mean and variance
p: a probability or a density; the bar reads “given”
r: a residual, which is y less its prediction
e: the vector of all the residuals
a: a fixed number
b: a fixed number
α: the first parameter of a Beta prior, which favours heads
β: the second parameter of a Beta prior, which favours tails
γ: the scale of the prior
ε: the noise
θ: the chance of heads. With a hat, its estimate
λ: the strength of the penalty
ν: the degrees of freedom of Student’s t
π: the circle constant, 3.14159…
σ: the scale of the noise. With a hat, its estimate
ϕ: the basis functions, which turn an input into features
