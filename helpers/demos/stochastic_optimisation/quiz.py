"""The self-check questions of lecture 4."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "SGD with a fixed step is started exactly at the minimum of a noisy regression. "
            "What does it do?",
            [
                wrong(
                    "It stays, because the gradient is zero",
                    "The mean of the examples' gradients is zero, but SGD follows one of them.",
                ),
                right(
                    "It leaves, and keeps moving about nearby",
                    "Each example pulls towards its own best fit, so the gap rises to the floor.",
                ),
                wrong(
                    "It drifts ever farther away",
                    "With a safe step, the mean gradient pulls back harder the farther it goes.",
                ),
            ],
        ),
        Question(
            "There are 10,000 examples, and you make 500 updates with batches of 100. "
            "How many steps of gradient descent cost as much?",
            [
                right("5", "You read 50,000 examples, which is five passes over the data."),
                wrong("100", "That is how many batches there are in one pass."),
                wrong("500", "A step of descent reads all 10,000 examples, and a batch only 100."),
            ],
        ),
        Question(
            "Why are the steps η/k², for k = 1, 2, 3, …, a poor schedule?",
            [
                wrong(
                    "They leave a noise floor",
                    "They tend to zero, so the noise does fade. Something else goes wrong.",
                ),
                wrong(
                    "They make SGD diverge",
                    "Only steps that are too long do that, and these soon become very short.",
                ),
                right(
                    "Their sum is finite",
                    "The weights can travel only so far, and may stop before the minimum.",
                ),
            ],
        ),
        Question(
            "You keep a short fixed step, draw examples independently, and raise the batch size "
            "from 4 to 16. The noise floor…",
            [
                wrong(
                    "halves",
                    "The gradient's standard deviation halves. The floor follows its square.",
                ),
                right(
                    "falls to a quarter",
                    "It is proportional to η divided by the batch size. Each update also costs "
                    "four times as much.",
                ),
                wrong(
                    "disappears",
                    "A batch of fixed size, drawn from a larger set, still leaves some noise.",
                ),
            ],
        ),
        Question(
            "Why can SVRG converge with a fixed step, when SGD cannot?",
            [
                wrong(
                    "Its estimate of the gradient is unbiased",
                    "So is that of SGD. The two differ in variance, not in their mean.",
                ),
                wrong(
                    "It computes the full gradient at every update",
                    "It does so once an epoch. Otherwise it would cost as much as descent.",
                ),
                right(
                    "Its noise shrinks as it nears the minimum",
                    "The noise comes from ∇fᵢ(w) - ∇fᵢ(w̃), which tends to zero as w and the "
                    "snapshot w̃ both converge.",
                ),
            ],
        ),
    )
