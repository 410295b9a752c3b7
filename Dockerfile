# Validated, and never run: see docs/operations.md.
FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN ./build --quiet -Dquick -DskipTests --projects sluice-cli --also-make package

FROM eclipse-temurin:25-jre
COPY --from=build /source/sluice-cli/target/sluice /opt/sluice
RUN useradd --uid 10001 --no-create-home sluice && install -d -o sluice -g sluice /data
ENV PATH=/opt/sluice/bin:$PATH
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 5432 8080
ENTRYPOINT ["sluice"]
CMD ["serve", "/data/database", "--listen=0.0.0.0", "--http-port=8080", \
     "--tls-cert=/etc/sluice/tls/tls.crt", "--tls-key=/etc/sluice/tls/tls.key"]
