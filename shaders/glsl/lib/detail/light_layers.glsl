// The layers of the instance being lit. The air, and a surface that is no instance's, lie in all.
uint lit_layers = ~0u;
