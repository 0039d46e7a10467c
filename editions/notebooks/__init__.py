"""The lessons in other languages, made from the English ones and a catalogue for each lesson."""
