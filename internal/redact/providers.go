package redact

import "strings"

// provider describes tokens that their issuer marks with a fixed prefix.
type provider struct {
	kind     string
	prefixes keywords // here the case counts
	body     pattern
	least    int // shortest body; below the real length where the prefix is proof enough, to catch cut-off tokens
	proof    proof
}

// proof is what a token's body must show, the more so the commoner its prefix is in ordinary text.
type proof uint8

const (
	anyBody    proof = iota // is no placeholder
	randomBody              // looks random, and is not a piece of a longer string
	hexBody                 // is hexadecimal, likewise
	upperBody               // is exactly that many capitals and digits
)

const (
	alnum   = `[A-Za-z0-9]+`
	snake   = `\w+`
	dashed  = `[A-Za-z0-9-]+`
	urlSafe = `[\w-]+`
	dotted  = `[\w.-]*[\w-]`
	padded  = `[\w+/=-]+`
)

var providers = [...]provider{
	// Models and search
	{"anthropic-key", "sk-ant-", urlSafe, 16, anyBody},
	{"openai-key", "sk-proj-|sk-svcacct-|sk-admin-", urlSafe, 16, anyBody},
	{"openrouter-key", "sk-or-v1-", alnum, 20, anyBody},
	{"api-key", "sk-", alnum, 32, anyBody},
	{"api-key", "sk-", urlSafe, 20, randomBody},
	{"api-key", "sk_|fw_|fpk_|e2b_|exa_", alnum, 24, randomBody},
	{"groq-key", "gsk_", alnum, 32, anyBody},
	{"xai-key", "xai-", alnum, 40, anyBody},
	{"perplexity-key", "pplx-", alnum, 32, anyBody},
	{"huggingface-token", "hf_|api_org_", alnum, 30, anyBody},
	{"replicate-token", "r8_", urlSafe, 30, randomBody},
	{"nvidia-key", "nvapi-", urlSafe, 32, anyBody},
	{"cerebras-key", "csk-", alnum, 40, anyBody},
	{"pinecone-key", "pcsk_", snake, 40, anyBody},
	{"langsmith-key", "lsv2_", snake, 32, anyBody},
	{"wandb-key", "wandb_v1_", snake, 40, anyBody},
	{"tavily-key", "tvly-", dashed, 24, anyBody},
	{"jina-key", "jina_", urlSafe, 48, randomBody},
	{"firecrawl-key", "fc-", alnum, 32, hexBody},

	// Code hosts, registries and builds
	{"github-token", "ghp_|gho_|ghu_|ghr_", alnum, 16, anyBody},
	{"github-token", "ghs_", dotted, 16, anyBody},
	{"github-token", "github_pat_", snake, 20, anyBody},
	{"gitlab-token", "glpat-|gldt-|glrt-|glrtr-|glft-|glptt-|glcbt-|glimt-|gloas-|glsoat-|glffct-|glagent-|glwt-|GR1348941", dotted, 16, anyBody},
	{"atlassian-token", "ATATT3|ATCTT3|BBDC-", padded, 32, anyBody},
	{"bitbucket-token", "ATBB", alnum, 28, randomBody},
	{"npm-token", "npm_", alnum, 30, anyBody},
	{"pypi-token", "pypi-Ag", urlSafe, 32, anyBody},
	{"rubygems-token", "rubygems_", alnum, 48, hexBody},
	{"nuget-key", "oy2", alnum, 43, randomBody},
	{"clojars-token", "CLOJARS_", alnum, 60, anyBody},
	{"docker-token", "dckr_pat_|dckr_oat_", urlSafe, 20, anyBody},
	{"artifactory-key", "AKCp|cmVmdGtuOj", alnum, 40, randomBody},
	{"circleci-token", "CCIPAT_|CCIPRJ_", snake, 32, anyBody},
	{"buildkite-token", "bkua_", alnum, 32, anyBody},
	{"sourcegraph-token", "sgp_|slk_", snake, 40, randomBody},
	{"sonar-token", "squ_|sqp_|sqa_|sqco_", alnum, 40, anyBody},

	// Clouds, hosting and databases
	{"aws-key", "AKIA|ASIA|ABIA|ACCA", alnum, 16, upperBody},
	{"aws-key", "ABSK", base64Run, 100, randomBody},
	{"aws-key", "bedrock-api-key-", base64Run, 28, anyBody},
	{"aws-token", "IQoJb3JpZ2lu|FwoGZXIvYXdz", base64Run, 40, anyBody},
	{"google-key", "AIza", urlSafe, 30, anyBody},
	{"google-key", "AQ.", dotted, 30, randomBody},
	{"google-secret", "GOCSPX-", urlSafe, 20, anyBody},
	{"google-token", "ya29.", dotted, 20, anyBody},
	{"google-token", "1//0", urlSafe, 40, randomBody},
	{"alibaba-key", "LTAI", alnum, 16, randomBody},
	{"tencent-key", "AKID", alnum, 32, randomBody},
	{"yandex-key", "AQVN", urlSafe, 35, randomBody},
	{"digitalocean-token", "dop_v1_|doo_v1_|dor_v1_", alnum, 32, anyBody},
	{"heroku-token", "HRKU-", urlSafe, 32, anyBody},
	{"fly-token", "fo1_|fm1a_|fm1r_|fm2_", padded, 40, anyBody},
	{"netlify-token", "nfp_|nfc_|nfo_|nfu_|nfb_", alnum, 32, anyBody},
	{"vercel-token", "vcp_|vci_|vca_|vcr_|vck_|vercel_blob_rw_", urlSafe, 24, randomBody},
	{"cloudflare-key", "cfk_|cfut_|cfat_", alnum, 40, anyBody},
	{"cloudflare-key", "v1.0-", dashed, 160, hexBody},
	{"render-key", "rnd_", alnum, 24, randomBody},
	{"scalingo-token", "tk-us-", urlSafe, 48, anyBody},
	{"openshift-token", "sha256~", urlSafe, 43, anyBody},
	{"tailscale-key", "tskey-", urlSafe, 20, anyBody},
	{"pulumi-token", "pul-", alnum, 40, hexBody},
	{"infracost-key", "ico-", alnum, 32, randomBody},
	{"supabase-token", "sbp_", snake, 36, anyBody},
	{"supabase-key", "sb_secret_", urlSafe, 20, anyBody},
	{"planetscale-token", "pscale_tkn_|pscale_pw_|pscale_oauth_", dotted, 32, anyBody},
	{"neon-password", "npg_", alnum, 12, anyBody},
	{"neon-key", "napi_", alnum, 40, randomBody},
	{"aiven-password", "AVNS_", urlSafe, 16, anyBody},
	{"databricks-token", "dapi", dashed, 32, hexBody},

	// Vaults
	{"vault-token", "hvs.|hvb.|hvr.", urlSafe, 24, anyBody},
	{"doppler-token", "dp.pt.|dp.st.|dp.ct.|dp.sa.|dp.said.|dp.scim.|dp.audit.", dotted, 32, anyBody},
	{"1password-token", "ops_eyJ", padded, 40, anyBody},
	{"age-key", "AGE-SECRET-KEY-1", alnum, 20, anyBody},

	// Chat and mail
	{"slack-token", "xoxe.xox|xoxa-|xoxb-|xoxc-|xoxe-|xoxo-|xoxp-|xoxr-|xoxs-|xapp-", dashed, 10, anyBody},
	{"slack-token", "xoxd-", `[A-Za-z0-9%+/=]+`, 20, anyBody},
	{"matrix-token", "syt_", snake, 30, randomBody},
	{"facebook-token", "EAA", alnum, 90, randomBody},
	{"sendgrid-key", "SG.", dotted, 40, randomBody},
	{"mailgun-key", "key-", alnum, 32, hexBody},
	{"brevo-key", "xkeysib-|xsmtpsib-", dashed, 40, anyBody},
	{"resend-key", "re_", snake, 30, randomBody},

	// Payments and shops
	{"stripe-key", "sk_live_|rk_live_|sk_prod_|rk_prod_", alnum, 10, anyBody},
	{"stripe-key", "sk_test_|rk_test_", alnum, 16, anyBody},
	{"webhook-secret", "whsec_", base64Run, 20, anyBody},
	{"square-token", "sq0atp-|sq0csp-|sq0atb-|sq0csb-|sandbox-sq0csb-", urlSafe, 22, anyBody},
	{"braintree-token", "access_token$production$", `[A-Za-z0-9$]+`, 32, anyBody},
	{"flutterwave-key", "FLWSECK", urlSafe, 16, anyBody},
	{"shopify-token", "shpat_|shpca_|shppa_|shpss_", alnum, 32, anyBody},
	{"shippo-token", "shippo_", snake, 44, randomBody},
	{"duffel-token", "duffel_", padded, 44, randomBody},
	{"easypost-key", "EZAK|EZTK", alnum, 54, randomBody},

	// Monitoring and work tools
	{"sentry-token", "sntrys_|sntryu_", padded, 40, anyBody},
	{"grafana-token", "glsa_|glc_|eyJrIjoi", padded, 32, anyBody},
	{"newrelic-key", "NRAK-|NRII-|NRIQ-", urlSafe, 25, anyBody},
	{"dynatrace-token", "dt0c01.", dotted, 60, anyBody},
	{"posthog-key", "phx_", snake, 40, randomBody},
	{"postman-key", "PMAK-", dashed, 40, anyBody},
	{"linear-key", "lin_api_|lin_oauth_", alnum, 32, anyBody},
	{"notion-token", "ntn_|secret_", alnum, 40, randomBody},
	{"figma-token", "figd_|figp_", urlSafe, 32, anyBody},
	{"hubspot-token", "pat-na1-|pat-na2-|pat-eu1-", dashed, 36, anyBody},
	{"airtable-token", "pat", `[A-Za-z0-9.]*[A-Za-z0-9]`, 79, randomBody},
	{"dropbox-token", "sl.", dotted, 130, randomBody},
	{"contentful-token", "CFPAT-", urlSafe, 40, anyBody},
	{"prefect-key", "pnu_", alnum, 36, anyBody},
	{"readme-key", "rdme_", alnum, 60, anyBody},
	{"rootly-key", "rootly_", alnum, 64, hexBody},
	{"typeform-token", "tfp_", snake, 44, randomBody},
	{"frameio-token", "fio-u-", padded, 60, anyBody},
	{"adobe-secret", "p8e-", urlSafe, 32, randomBody},
}

func (p *provider) find(s string, at int, prefix string) span {
	from := at + len(prefix)
	if s[at:from] != prefix || !startsWord(s, at) || from+p.least > len(s) || strings.Contains(s[from:from+p.least], " ") {
		return span{}
	}
	end := p.body.skip(clip(s, from+p.least+glance), from)
	if body := s[from:end]; len(body) < p.least || !p.proves(body, byteAt(s, at-1), byteAt(s, end)) || isMasked(body) {
		return span{}
	}
	return span{start: at, end: p.body.skipAll(s, from), kind: p.kind}
}

func (p *provider) proves(body string, before, after byte) bool {
	embedded := oneOf(before, "+/_") || after == '+' || after == '/' && len(body) > glance
	switch p.proof {
	case randomBody:
		return !embedded && isRandom(body) && !isPhrase(body)
	case hexBody:
		return !embedded && before != '-' && isHash(body)
	case upperBody:
		return len(body) == p.least && count(body, isLower) == 0
	}
	return isRandom(body) || !isPhrase(body) && !placeholderWords.hasAny(body) || count(body, isDigit) >= 8
}
