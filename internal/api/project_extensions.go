package api

// ExtensionList lists what is installed, and the marketplaces that more can come from.
type ExtensionList struct {
	Installed    []SetupExtension `json:"installed" nullable:"false"`
	Marketplaces []Marketplace    `json:"marketplaces" nullable:"false"`
	Notices      []string         `json:"notices,omitempty"`
	Problems     []string         `json:"problems,omitempty"`
}

// SetupExtension is an installed extension.
type SetupExtension struct {
	Place
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Marketplace string `json:"marketplace"`
	Native      bool   `json:"native" doc:"Junie knows it as an extension. Otherwise it loads through location settings."`
	Missing     bool   `json:"missing,omitempty" doc:"Its content has not been downloaded"`
}

// Marketplace is a source of extensions.
type Marketplace struct {
	Source string `json:"source" doc:"A folder, a git URL or the URL of a marketplace.json"`
	Name   string `json:"name"`
	Added  bool   `json:"added,omitempty" doc:"The user added it to Reins, and can remove it"`
}

// MarketplaceRef picks a marketplace by its source or its name.
type MarketplaceRef struct {
	Source string `json:"source"`
}

// MarketCatalog is what a marketplace offers.
type MarketCatalog struct {
	Marketplace
	Manifest string        `json:"manifest" doc:"The file that was read"`
	Offers   []MarketOffer `json:"offers" nullable:"false"`
}

// MarketOffer is an extension in a marketplace.
type MarketOffer struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`
}

// ExtensionEdit installs, updates or removes an extension.
type ExtensionEdit struct {
	Confirmation
	Action      string `json:"action" enum:"install,update,remove"`
	Name        string `json:"name"`
	Scope       string `json:"scope,omitempty" enum:"project,user"`
	Marketplace string `json:"marketplace,omitempty"`
}

// Contents is what an extension brings.
type Contents struct {
	Skills     []string `json:"skills,omitempty"`
	Agents     []string `json:"agents,omitempty"`
	Commands   []string `json:"commands,omitempty"`
	Guidelines []string `json:"guidelines,omitempty"`
	Servers    []string `json:"servers,omitempty" doc:"Each as name: command or address"`
	Hooks      []string `json:"hooks,omitempty" doc:"Each as event: command"`
}
