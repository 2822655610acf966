package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"reins/server/certs"
	"reins/server/phone"
)

// firewallWait is far longer than a firewall takes to say whether it is on.
const firewallWait = 5 * time.Second

// checkReach looks at what stands between a phone and Reins.
func (w Workstation) checkReach(ctx context.Context) []Finding {
	var paired bool
	_ = w.DB.Read.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM devices)").Scan(&paired) // the database has a check of its own
	port := phone.UsualPort(w.Settings)
	return []Finding{w.checkPhonePort(ctx, port, paired), w.checkFirewall(ctx, port, paired), w.checkCertificate()}
}

func (w Workstation) checkPhonePort(ctx context.Context, port int, paired bool) Finding {
	const name = "Phone port"
	if w.Running != nil && w.Running.PhoneURL != "" {
		return Finding{name, OK, "open, at " + w.Running.PhoneURL}
	}
	if !paired {
		return Finding{name, OK, "closed until you pair a phone"}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", fmt.Sprintf(":%d", port))
	if err != nil {
		return Finding{name, Fail, fmt.Sprintf("another program has port %d, so paired phones cannot connect; stop it, then run `reins pair`", port)}
	}
	if err := listener.Close(); err != nil || w.Running != nil {
		return Finding{name, Warn, fmt.Sprintf("Reins has no address at which phones can reach port %d; `reins pair` tries again and says why", port)}
	}
	return Finding{name, OK, fmt.Sprintf("%d is free, and opens when Reins starts", port)}
}

// firewall is one that can say, without root, whether it is on. Its rules need root to read.
type firewall struct {
	name string
	// ask is a command whose output holds on if the firewall is.
	ask        []string
	on, remedy string
}

func firewalls(port int) []firewall {
	switch runtime.GOOS {
	case "darwin":
		return []firewall{{
			"macOS's firewall", []string{"/usr/libexec/ApplicationFirewall/socketfilterfw", "--getglobalstate"}, "enabled",
			"allow Reins in System Settings, Network, Firewall, Options",
		}}
	case "windows":
		return []firewall{{
			"Windows Firewall", []string{"powershell", "-NoProfile", "-Command", "(Get-NetFirewallProfile).Enabled"}, "True",
			"allow Reins on private networks in Windows Security, and mark your Wi-Fi as private",
		}}
	}
	return []firewall{
		{"ufw", []string{"grep", "-x", "ENABLED=yes", "/etc/ufw/ufw.conf"}, "yes", fmt.Sprintf("run `sudo ufw allow %d/tcp`", port)},
		{
			"firewalld", []string{"firewall-cmd", "--state"}, "running",
			fmt.Sprintf("run `sudo firewall-cmd --permanent --add-port=%d/tcp && sudo firewall-cmd --reload`", port),
		},
	}
}

// checkFirewall warns only until a phone has paired, which shows that it gets through.
func (w Workstation) checkFirewall(ctx context.Context, port int, paired bool) Finding {
	const name = "Firewall"
	ctx, cancel := context.WithTimeout(ctx, firewallWait)
	defer cancel()
	for _, wall := range firewalls(port) {
		program, err := w.Env().LookPath(wall.ask[0])
		if err != nil {
			continue
		}
		if out, err := exec.CommandContext(ctx, program, wall.ask[1:]...).Output(); err == nil && strings.Contains(string(out), wall.on) {
			finding := Finding{name, Warn, fmt.Sprintf("%s is on; if a phone cannot connect, %s", wall.name, wall.remedy)}
			if paired {
				finding.Status = OK
			}
			return finding
		}
	}
	return Finding{name, OK, fmt.Sprintf("none found; if a phone cannot connect, let TCP port %d in, and check that the Wi-Fi does not keep its devices apart", port)}
}

func (w Workstation) checkCertificate() Finding {
	const name = "Certificate"
	// Asking for the root would make one.
	if _, err := os.Stat(w.CertsDir); errors.Is(err, fs.ErrNotExist) {
		return Finding{name, OK, "none yet; the first pairing makes one"}
	}
	root, err := certs.New(w.CertsDir).Root()
	if err != nil {
		return Finding{name, Fail, err.Error()}
	}
	if now := time.Now(); now.Before(root.NotBefore) || now.After(root.NotAfter) {
		return Finding{name, Fail, "not valid today; check the clock, or delete " + w.CertsDir + " and install the new certificate on each phone"}
	}
	return Finding{name, OK, "valid until " + root.NotAfter.Format(time.DateOnly)}
}
