package main

func (im *importer) readRecipes() error { return nil }
func (im *importer) addSmelting() error { return nil }
