"""The live figure, its controls, the quiz and the plot style. It knows no lecture."""
