"""Five jobs, each compared with the three criteria for using machine learning."""

from helpers.demos import Question, Quiz, right, wrong


def when_to_learn() -> Quiz:
    return Quiz(
        Question(
            "Would you use machine learning to predict how a body moves under known forces?",
            [
                wrong(
                    "Yes: trajectories are easy to record",
                    "Data are only one criterion. A learned rule would at best approximate "
                    "Newton's laws, and only for motions like those recorded.",
                ),
                right(
                    "No: the dependency is already known",
                    "Newton's mechanics is short and well tested, so the first two criteria fail. "
                    "Data are still needed for its constants, such as g.",
                ),
                wrong(
                    "No: motion is too complex to be learned",
                    "Complexity is a reason to learn. But here we have the answer.",
                ),
            ],
        ),
        Question(
            "Would you use it to suggest music to the listeners of a radio service?",
            [
                right(
                    "Yes: all three criteria hold",
                    "There is no law of taste, it depends on many things at once, and every song "
                    "played or skipped is a labelled example.",
                ),
                wrong(
                    "No: taste cannot be predicted exactly",
                    "It need not be. A rule is useful once it is better than the alternative, and "
                    "a poor suggestion costs little.",
                ),
                wrong(
                    "No: an expert could write the rules",
                    "Perhaps for a few genres, but not for millions of listeners and songs.",
                ),
            ],
        ),
        Question(
            "Would you use it to sort a list of integers?",
            [
                wrong(
                    "Yes: we can generate as many examples as we like",
                    "To label those examples you would sort them, so you already have the rule.",
                ),
                wrong(
                    "Yes: there are too many possible lists to examine",
                    "The inputs are many, but the rule is simple. A few lines cover every list.",
                ),
                right(
                    "No: exact algorithms exist",
                    "They are fast and proved correct for every list. A learned rule would only "
                    "be right most of the time.",
                ),
            ],
        ),
        Question(
            "Would you use it to choose how much of each additive goes into a melt of steel?",
            [
                wrong(
                    "No: chemistry already gives the answer",
                    "It gives a part. The raw metal varies, the furnace ages, and their joint "
                    "effect is too complex to calculate.",
                ),
                right(
                    "Yes, alongside what chemistry tells us",
                    "Theory leaves a complex remainder, and the plant has records of thousands "
                    "of melts. The learned part holds only for conditions like those recorded.",
                ),
                wrong(
                    "Yes, and then the chemistry can be ignored",
                    "That spends data on what is known already, and leaves no guide when the "
                    "furnace enters a state that it has never been in.",
                ),
            ],
        ),
        Question(
            "Would you use it to sort strawberries into good and rotten, from photographs?",
            [
                wrong(
                    "No: sorting is a solved problem",
                    "Putting numbers in order is. Here the hard part is to judge each berry.",
                ),
                wrong(
                    "No: anyone can see whether a berry is rotten",
                    "Anyone can see it, but nobody can state it as a rule about pixels. That "
                    "people find it easy is what makes the labels cheap.",
                ),
                right(
                    "Yes: all three criteria hold",
                    "No formula is known, bruises and mould take countless forms, and packers "
                    "can label thousands of pictures. To sort by weight alone, use scales.",
                ),
            ],
        ),
    )
