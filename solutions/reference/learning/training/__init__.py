"""Fits a bias model to a chooser's samples. Start reading at `learner`.

    learner                    the whole procedure
    dataset                    the samples, as training examples for a softmax regression
    weight_fitting             finds a regression's weights, given its features
    feature_selection          chooses its features, by minimum description length
    screening                  shortlists features for that choice, cheaply
    proposals                  works out modular sums and group statistics that may be worth trying
    expectation_maximization   finds the shares of a mixture's components
    memorizing                 adds a kernel density estimate, if the samples recur
    augmentation               improves the codes that it remembers: denoising and data augmentation

A function that takes `stop_at` returns its best result so far once time_left() is that low.
"""
