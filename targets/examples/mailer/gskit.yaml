# gskit test --config targets/examples/mailer/gskit.yaml
# Each key is the name of a flag.
compose: compose.yaml
service: worker
ready-log: waiting for jobs
# How to start a job, and how to see that it began and that it finished. gskit fills in {{id}}.
job-start: exec redis redis-cli lpush jobs {{id}}
job-began: log job {{id}} began
job-finished: exec redis redis-cli get done:{{id}} => 1
cleanup-log: [connection closed]
