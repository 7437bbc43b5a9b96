ARG MAVEN_BASE=maven:3.9-eclipse-temurin-17
ARG JAVA_BASE=eclipse-temurin:17-jre
FROM ${MAVEN_BASE} AS build
WORKDIR /src
COPY . .
RUN [ -f out/spring-boot.jar ] || { mvn --batch-mode --file spring-boot package && mkdir -p out && cp spring-boot/target/spring-boot.jar out; }
RUN java -Djarmode=tools -jar out/spring-boot.jar extract --destination /app

FROM ${JAVA_BASE}
COPY --from=build /app /app
# An archive of the classes that a start loads, and only the quick compiler, make each start shorter.
RUN java -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit=/app/classes.jsa -Xlog:disable -Dspring.context.exit=onRefresh -jar /app/spring-boot.jar
EXPOSE 8080
ENTRYPOINT ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:SharedArchiveFile=/app/classes.jsa", "-jar", "/app/spring-boot.jar"]
