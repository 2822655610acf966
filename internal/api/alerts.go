package api

// Alert tells a user who is not looking that a tab wants them. It is the payload of a push.
type Alert struct {
	Kind  string `json:"kind" enum:"approval,question,plan,failed,finished,test"`
	Title string `json:"title"`
	Body  string `json:"body"`
	Tab   string `json:"tab,omitempty"`
	Item  string `json:"item,omitempty" doc:"The request to answer"`
	Badge int    `json:"badge" doc:"How many tabs need the user"`
}

// AlertSetup is what a device needs to know to turn alerts on.
type AlertSetup struct {
	Paired    bool   `json:"paired" doc:"Only a paired device can have push; the desktop has its own notifications"`
	PublicKey string `json:"publicKey" doc:"The workstation's VAPID key, in base64url"`
	Endpoint  string `json:"endpoint,omitempty" doc:"Of this device's subscription"`
}

// PushSubscription is a browser's address at its push service.
type PushSubscription struct {
	Endpoint string `json:"endpoint" maxLength:"4000"`
	P256dh   string `json:"p256dh" maxLength:"200"`
	Auth     string `json:"auth" maxLength:"200"`
}

// AlertTest asks for a test alert.
type AlertTest struct {
	Channel string `json:"channel" enum:"device,ntfy" doc:"The device is this one: by push, or on the desktop"`
}
