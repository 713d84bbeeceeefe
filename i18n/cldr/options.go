package cldr

// numberOptions adjusts how a number is written. The zero value is the locale's default.
type numberOptions struct {
	// fraction is the number of fraction digits. The default is up to 3 for a number, none for a percentage,
	// and the currency's own for a price.
	fraction digitRange
	// significant is the number of significant digits. It overrides fraction.
	significant digitRange
	// minInteger pads the whole part with zeros to this many digits.
	minInteger uint8
	noGrouping bool
	sign       signDisplay
	// notation applies to numbers and prices.
	notation notation
	// currency and accounting apply to prices. accounting puts negative amounts in brackets where that is the custom.
	currency   currencyDisplay
	accounting bool
}

func (o *numberOptions) isDefault() bool { return *o == numberOptions{} }

// digitRange is a range of digit counts. The zero value means the default.
type digitRange struct {
	min, max uint8
	set      bool
}

const maxShownDigits = 100

// between returns the range from least to most digits, each kept within 0 to 100.
func between(least, most int) digitRange {
	least = min(max(least, 0), maxShownDigits)
	return digitRange{uint8(least), uint8(min(max(most, least), maxShownDigits)), true}
}

func (n Number) defaultFraction() digitRange { return between(min(n.visibleFraction(), 3), 3) }

// signDisplay says when a number's sign is shown.
type signDisplay uint8

// A number that rounds to zero is shown as zero, never as minus zero.
const (
	signAuto signDisplay = iota // for negative numbers only
	signAlways
	signExceptZero
	signNever
)

// notation says whether large numbers are abbreviated.
type notation uint8

// The notations, with how each writes 1234 in English.
const (
	standardNotation notation = iota // 1,234
	compactShort                     // 1.2K
	compactLong                      // 1.2 thousand
)

// currencyDisplay says how a price names its currency.
type currencyDisplay uint8

// The displays, with how each names the Canadian dollar in English.
const (
	currencySymbol currencyDisplay = iota // CA$
	currencyNarrow                        // $
	currencyCode                          // CAD
)
