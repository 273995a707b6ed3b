"""Features: the questions that a model may ask about putting a colour on the next peg.

The model makes a code from left to right. A feature sees the pegs so far and a candidate colour for the next
peg, and gives a small whole number, its *value*. No feature is a rule by itself. The learner builds rules by
combining features, and finds out from the samples which values the chooser likes.

    feature            what a feature is
    next_peg           what a feature gets to look at
    standard           the features that are always tried: positions, neighbours, counts and runs
    modular_sums       weighted sums of the pegs, modulo some number
    group_statistics   features that summarise groups of pegs, such as all pairs of neighbours
    names              finds a feature by its name, for saved models
    retired            features that only saved models use

Read more: the lesson 05-bias-learning introduces features.
"""
