"""The third challenge: learn a chooser's bias from its samples, and use it to win in fewer guesses.

To learn a bias is to estimate a probability for every code, which is called *density estimation*. Read the
four packages in this order:

    features   small questions about a peg, such as "does it repeat the peg before it?"
    model      turns features into a probability for every code: a softmax regression, in a mixture
    training   fits a model to the samples, choosing its features by minimum description length
    playing    makes guesses when some codes are likelier than others

Throughout, a *log-probability* is a natural logarithm, and amounts of information are in *nats*. A nat is
1.44 bits.

Read more: the lesson 05-bias-learning builds a small learner with the same three steps.
"""
