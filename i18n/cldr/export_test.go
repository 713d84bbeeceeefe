package cldr

func (n Number) Shift(places int) Number { return n.shift(places) }

func (l *Locale) Currency() string { return l.currency }
