# First build the program: CGO_ENABLED=0 go build -o server .
ARG BASE=scratch
FROM $BASE
COPY server /server
EXPOSE 8080
CMD ["/server"]
