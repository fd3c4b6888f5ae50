"""What keeps the solvers right and quick on awkward data. The lectures need none of it.

| file           | guards against                                             |
| -------------- | ---------------------------------------------------------- |
| starting       | a method that does not suit the problem                    |
| stopping       | stopping too soon in small units, and running away         |
| svd            | columns that are dependent, or of very different sizes     |
| restating      | offsets, rows of weight zero, and more features than rows  |
| curvature      | Newton steps that are too long, or that lead uphill        |
| hessians       | a d by d matrix that is singular or does not fit in memory |
| interior_steps | rounding and memory in the interior-point method           |
"""
