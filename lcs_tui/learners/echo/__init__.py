"""After Holland's Echo (1992): each rule is a creature, and there is no fitness but staying alive."""
