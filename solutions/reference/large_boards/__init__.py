"""Large boards, where even one consistent code is too hard to find until the game is nearly over.

    belief_propagation   plays from an estimate of each colour's probability at each peg
    factor_graph         keeps those estimates up to date
    messages             the arithmetic of one update
    guessing             turns the estimates into guesses
    budget               shares out the time for updates
    divide_and_conquer   finishes any game, in a bounded number of guesses and almost no time

Read more: J. Stuckman and G.-Q. Zhang, "Mastermind is NP-Complete", arXiv cs/0512049, shows why.
"""
