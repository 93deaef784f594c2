"""Help in choosing a method: advice, comparisons, model trials and gradient descent."""
