"""The self-check questions of lecture 1."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "Which of these does the person who builds the model choose?",
            [
                wrong(
                    "The distribution D and the target function",
                    "Those belong to the world. We see them only through the sample.",
                ),
                right(
                    "The hypothesis space and the loss",
                    "Once both are fixed, the data decide which hypothesis is best.",
                ),
                wrong(
                    "The hypothesis h and its weights",
                    "Finding those is the job of the learning algorithm, given the data.",
                ),
            ],
        ),
        Question(
            "One picture in ten is a 3, and a rule is wrong on 10% of all pictures. Is it good?",
            [
                wrong(
                    "Yes: it is right nine times in ten",
                    "So is the rule that always says no, without looking at the picture.",
                ),
                wrong(
                    "Yes: guessing would be wrong half of the time",
                    "Tossing a coin would, but always naming the usual label does far better.",
                ),
                right(
                    "It makes as many mistakes as always saying no",
                    "An error rate means little until it is compared with such a baseline.",
                ),
            ],
        ),
        Question(
            "A fit to a falling body gives height = 20 + 3t - 0.8t², in metres and seconds. "
            "What is g?",
            [
                wrong("0.8 m/s²", "The weight of t² is -g/2, so a factor of 2 is missing."),
                right("1.6 m/s²", "The weight of t² is -g/2. This body is falling on the Moon."),
                wrong("3 m/s²", "The weight of t is the starting velocity, here 3 m/s upwards."),
            ],
        ),
        Question(
            "With 100 independent readings, estimates of g scatter by 0.3 m/s². How many over the "
            "same time bring that down to 0.1 m/s²?",
            [
                wrong("About 170", "That multiplies n by √3, but it is √n that must triple."),
                wrong("About 300", "The scatter falls as 1/√n, so this gives about 0.17 m/s²."),
                right("About 900", "The scatter falls as 1/√n, so n must grow nine times."),
            ],
        ),
        Question(
            "A polynomial of degree 9 fits your readings more closely than the law does. "
            "What follows about times after the last reading?",
            [
                right(
                    "Nothing: the readings do not test either fit there",
                    "The larger space contains the law, so it cannot fit the readings worse. "
                    "Beyond them, only the assumptions decide where a curve goes.",
                ),
                wrong(
                    "The polynomial will predict better there too",
                    "Its extra terms have fitted noise, and they grow fastest outside the data.",
                ),
                wrong(
                    "The law has been refuted",
                    "The polynomial would fit more closely even if the law were exactly true.",
                ),
            ],
        ),
    )
