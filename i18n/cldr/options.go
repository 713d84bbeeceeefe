package cldr

// NumberOptions adjusts how a number is written. The zero value is the locale's default.
type NumberOptions struct {
	// Fraction is the number of fraction digits. The default is up to 3 for a number, none for a percentage,
	// and the currency's own for a price.
	Fraction Digits
	// Significant is the number of significant digits. It overrides Fraction.
	Significant Digits
	// MinInteger pads the whole part with zeros to this many digits.
	MinInteger uint8
	NoGrouping bool
	Sign       Sign
	// Notation applies to numbers and prices.
	Notation Notation
	// Currency and Accounting apply to prices. Accounting puts negative amounts in brackets where that is the custom.
	Currency   CurrencyDisplay
	Accounting bool
}

func (o *NumberOptions) isDefault() bool { return *o == NumberOptions{} }

// Digits is a range of digit counts. The zero value means the default.
type Digits struct {
	min, max uint8
	set      bool
}

const maxShownDigits = 100

// Between returns the range from least to most digits, each kept within 0 to 100.
func Between(least, most int) Digits {
	least = min(max(least, 0), maxShownDigits)
	return Digits{uint8(least), uint8(min(max(most, least), maxShownDigits)), true}
}

func (n Number) defaultFraction() Digits { return Between(min(n.visibleFraction(), 3), 3) }

// Sign says when a number's sign is shown.
type Sign uint8

// A number that rounds to zero is shown as zero, never as minus zero.
const (
	SignAuto Sign = iota // for negative numbers only
	SignAlways
	SignExceptZero
	SignNever
)

// Notation says whether large numbers are abbreviated.
type Notation uint8

// The notations, with how each writes 1234 in English.
const (
	Standard     Notation = iota // 1,234
	CompactShort                 // 1.2K
	CompactLong                  // 1.2 thousand
)

// CurrencyDisplay says how a price names its currency.
type CurrencyDisplay uint8

// The displays, with how each names the Canadian dollar in English.
const (
	CurrencySymbol CurrencyDisplay = iota // CA$
	CurrencyNarrow                        // $
	CurrencyCode                          // CAD
)
