package redact

// provider describes tokens that their issuer marks with a fixed prefix.
type provider struct {
	prefix string
	kind   string
	least  int    // shortest body; below the real length where the prefix is proof enough, to catch cut-off tokens
	extra  string // what the body holds besides letters and digits
	check  check
}

// check is the proof asked of a token whose prefix also occurs in ordinary text.
type check uint8

const (
	anyBody    check = iota
	randomBody       // looks random, and is not a piece of a longer string
	hexBody          // hexadecimal, likewise
	upperBody        // exactly that many capitals and digits
)

const (
	urlSafe = "_-"
	dotted  = "_-."
	padded  = "+/="
)

var providers = [...]provider{
	// Models and search
	{"sk-ant-", "anthropic-key", 16, urlSafe, anyBody},
	{"sk-proj-", "openai-key", 16, urlSafe, anyBody},
	{"sk-svcacct-", "openai-key", 16, urlSafe, anyBody},
	{"sk-admin-", "openai-key", 20, urlSafe, anyBody},
	{"sk-or-v1-", "openrouter-key", 20, "", anyBody},
	{"sk-", "api-key", 32, "", anyBody},
	{"sk-", "api-key", 20, urlSafe, randomBody},
	{"sk_", "api-key", 32, "", randomBody},
	{"gsk_", "groq-key", 32, "", anyBody},
	{"xai-", "xai-key", 40, "", anyBody},
	{"pplx-", "perplexity-key", 32, "", anyBody},
	{"hf_", "huggingface-token", 30, "", anyBody},
	{"api_org_", "huggingface-token", 30, "", randomBody},
	{"r8_", "replicate-token", 30, urlSafe, randomBody},
	{"nvapi-", "nvidia-key", 32, urlSafe, anyBody},
	{"csk-", "cerebras-key", 40, "", anyBody},
	{"pcsk_", "pinecone-key", 40, "_", anyBody},
	{"lsv2_", "langsmith-key", 32, "_", anyBody},
	{"tvly-", "tavily-key", 24, "-", anyBody},
	{"jina_", "jina-key", 48, urlSafe, randomBody},
	{"fc-", "firecrawl-key", 32, "", hexBody},

	// Code hosts, registries and builds
	{"ghp_", "github-token", 16, "", anyBody},
	{"gho_", "github-token", 16, "", anyBody},
	{"ghu_", "github-token", 16, "", anyBody},
	{"ghs_", "github-token", 16, dotted, anyBody},
	{"ghr_", "github-token", 16, "", anyBody},
	{"github_pat_", "github-token", 20, "_", anyBody},
	{"glpat-", "gitlab-token", 16, dotted, anyBody},
	{"gldt-", "gitlab-token", 20, dotted, anyBody},
	{"glrt-", "gitlab-token", 20, dotted, anyBody},
	{"glft-", "gitlab-token", 20, dotted, anyBody},
	{"glptt-", "gitlab-token", 20, dotted, anyBody},
	{"glcbt-", "gitlab-token", 20, dotted, anyBody},
	{"glimt-", "gitlab-token", 20, dotted, anyBody},
	{"gloas-", "gitlab-token", 20, dotted, anyBody},
	{"glsoat-", "gitlab-token", 20, dotted, anyBody},
	{"glffct-", "gitlab-token", 20, dotted, anyBody},
	{"glagent-", "gitlab-token", 20, dotted, anyBody},
	{"GR1348941", "gitlab-token", 20, urlSafe, anyBody},
	{"ATATT3", "atlassian-token", 32, "_-=", anyBody},
	{"ATCTT3", "atlassian-token", 32, "_-=", anyBody},
	{"ATBB", "bitbucket-token", 28, "", randomBody},
	{"npm_", "npm-token", 30, "", anyBody},
	{"pypi-Ag", "pypi-token", 32, urlSafe, anyBody},
	{"rubygems_", "rubygems-token", 48, "", hexBody},
	{"oy2", "nuget-key", 43, "", randomBody},
	{"CLOJARS_", "clojars-token", 60, "", anyBody},
	{"dckr_pat_", "docker-token", 20, urlSafe, anyBody},
	{"dckr_oat_", "docker-token", 20, urlSafe, anyBody},
	{"AKCp", "artifactory-key", 60, "", randomBody},
	{"cmVmdGtuOj", "artifactory-key", 40, "", anyBody},
	{"CCIPAT_", "circleci-token", 32, "_", anyBody},
	{"bkua_", "buildkite-token", 32, "", anyBody},
	{"sgp_", "sourcegraph-token", 40, "_", randomBody},
	{"squ_", "sonar-token", 40, "", hexBody},
	{"sqp_", "sonar-token", 40, "", hexBody},
	{"sqa_", "sonar-token", 40, "", hexBody},

	// Clouds, hosting and databases
	{"AKIA", "aws-key", 16, "", upperBody},
	{"ASIA", "aws-key", 16, "", upperBody},
	{"ABIA", "aws-key", 16, "", upperBody},
	{"ABSK", "aws-key", 100, padded, randomBody},
	{"IQoJb3JpZ2lu", "aws-token", 40, padded, anyBody},
	{"FwoGZXIvYXdz", "aws-token", 40, padded, anyBody},
	{"AIza", "google-key", 30, urlSafe, anyBody},
	{"GOCSPX-", "google-secret", 20, urlSafe, anyBody},
	{"ya29.", "google-token", 20, dotted, anyBody},
	{"1//0", "google-token", 40, urlSafe, randomBody},
	{"LTAI", "alibaba-key", 16, "", randomBody},
	{"AQVN", "yandex-key", 35, urlSafe, randomBody},
	{"dop_v1_", "digitalocean-token", 32, "", anyBody},
	{"doo_v1_", "digitalocean-token", 32, "", anyBody},
	{"dor_v1_", "digitalocean-token", 32, "", anyBody},
	{"HRKU-", "heroku-token", 32, urlSafe, anyBody},
	{"fo1_", "fly-token", 40, urlSafe, anyBody},
	{"fm2_", "fly-token", 60, "+/=_-", anyBody},
	{"nfp_", "netlify-token", 32, "", anyBody},
	{"vcp_", "vercel-token", 24, urlSafe, randomBody},
	{"vci_", "vercel-token", 24, urlSafe, randomBody},
	{"vca_", "vercel-token", 24, urlSafe, randomBody},
	{"vcr_", "vercel-token", 24, urlSafe, randomBody},
	{"vck_", "vercel-token", 24, urlSafe, randomBody},
	{"vercel_blob_rw_", "vercel-token", 32, "_", randomBody},
	{"cfk_", "cloudflare-key", 40, "", anyBody},
	{"cfut_", "cloudflare-key", 40, "", anyBody},
	{"cfat_", "cloudflare-key", 40, "", anyBody},
	{"rnd_", "render-key", 24, "", randomBody},
	{"v1.0-", "cloudflare-key", 160, "-", hexBody},
	{"sha256~", "openshift-token", 43, urlSafe, anyBody},
	{"tskey-", "tailscale-key", 20, "-", anyBody},
	{"pul-", "pulumi-token", 40, "", hexBody},
	{"sbp_", "supabase-token", 36, "_", anyBody},
	{"sb_secret_", "supabase-key", 20, urlSafe, anyBody},
	{"pscale_tkn_", "planetscale-token", 32, dotted, anyBody},
	{"pscale_pw_", "planetscale-token", 32, dotted, anyBody},
	{"pscale_oauth_", "planetscale-token", 32, dotted, anyBody},
	{"npg_", "neon-password", 12, "", anyBody},
	{"napi_", "neon-key", 40, "", randomBody},
	{"AVNS_", "aiven-password", 16, urlSafe, anyBody},
	{"dapi", "databricks-token", 32, "-", hexBody},

	// Vaults
	{"hvs.", "vault-token", 24, urlSafe, anyBody},
	{"hvb.", "vault-token", 24, urlSafe, anyBody},
	{"dp.pt.", "doppler-token", 32, dotted, anyBody},
	{"dp.st.", "doppler-token", 32, dotted, anyBody},
	{"dp.ct.", "doppler-token", 32, dotted, anyBody},
	{"dp.sa.", "doppler-token", 32, dotted, anyBody},
	{"ops_eyJ", "1password-token", 40, "+/=_-", anyBody},
	{"AGE-SECRET-KEY-1", "age-key", 20, "", anyBody},

	// Chat and mail
	{"xoxe.xox", "slack-token", 16, "-", anyBody},
	{"xoxa-", "slack-token", 10, "-", anyBody},
	{"xoxb-", "slack-token", 10, "-", anyBody},
	{"xoxc-", "slack-token", 10, "-", anyBody},
	{"xoxd-", "slack-token", 20, "%+/=", anyBody},
	{"xoxe-", "slack-token", 10, "-", anyBody},
	{"xoxp-", "slack-token", 10, "-", anyBody},
	{"xoxr-", "slack-token", 10, "-", anyBody},
	{"xoxs-", "slack-token", 10, "-", anyBody},
	{"xapp-", "slack-token", 16, "-", anyBody},
	{"EAA", "facebook-token", 90, "", randomBody},
	{"SG.", "sendgrid-key", 40, dotted, randomBody},
	{"key-", "mailgun-key", 32, "", hexBody},
	{"xkeysib-", "brevo-key", 40, "-", anyBody},
	{"xsmtpsib-", "brevo-key", 40, "-", anyBody},
	{"re_", "resend-key", 30, "_", randomBody},

	// Payments and shops
	{"sk_live_", "stripe-key", 10, "", anyBody},
	{"sk_test_", "stripe-key", 16, "", anyBody},
	{"rk_live_", "stripe-key", 10, "", anyBody},
	{"rk_test_", "stripe-key", 16, "", anyBody},
	{"whsec_", "webhook-secret", 20, padded, anyBody},
	{"sq0atp-", "square-token", 22, urlSafe, anyBody},
	{"sq0csp-", "square-token", 22, urlSafe, anyBody},
	{"access_token$production$", "braintree-token", 32, "$", anyBody},
	{"FLWSECK", "flutterwave-key", 16, urlSafe, anyBody},
	{"shpat_", "shopify-token", 32, "", anyBody},
	{"shpca_", "shopify-token", 32, "", anyBody},
	{"shppa_", "shopify-token", 32, "", anyBody},
	{"shpss_", "shopify-token", 32, "", anyBody},
	{"shippo_", "shippo-token", 44, "_", randomBody},
	{"duffel_", "duffel-token", 44, "_-=", randomBody},
	{"EZAK", "easypost-key", 54, "", randomBody},

	// Monitoring and work tools
	{"sntrys_", "sentry-token", 40, "+/=_", anyBody},
	{"sntryu_", "sentry-token", 40, "", anyBody},
	{"glsa_", "grafana-token", 32, "_", anyBody},
	{"glc_", "grafana-token", 32, padded, anyBody},
	{"NRAK-", "newrelic-key", 27, "", anyBody},
	{"NRII-", "newrelic-key", 32, urlSafe, anyBody},
	{"dt0c01.", "dynatrace-token", 60, ".", anyBody},
	{"phx_", "posthog-key", 40, "", anyBody},
	{"PMAK-", "postman-key", 40, "-", anyBody},
	{"lin_api_", "linear-key", 32, "", anyBody},
	{"ntn_", "notion-token", 40, "", anyBody},
	{"secret_", "notion-token", 43, "", randomBody},
	{"figd_", "figma-token", 32, urlSafe, anyBody},
	{"pat-na1-", "hubspot-token", 36, "-", anyBody},
	{"pat-eu1-", "hubspot-token", 36, "-", anyBody},
	{"pat", "airtable-token", 79, ".", randomBody},
	{"sl.", "dropbox-token", 130, dotted, randomBody},
	{"CFPAT-", "contentful-token", 40, urlSafe, anyBody},
	{"pnu_", "prefect-key", 36, "", anyBody},
	{"rdme_", "readme-key", 60, "", anyBody},
	{"tfp_", "typeform-token", 44, "_", randomBody},
	{"fio-u-", "frameio-token", 60, "_-=", anyBody},
	{"p8e-", "adobe-secret", 32, urlSafe, randomBody},
}
