# Validated, and never run: see docs/operations.md.
FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN ./build --quiet -Dquick -DskipTests --projects sluice-cli --also-make package

FROM eclipse-temurin:25-jre
COPY --from=build /source/sluice-cli/target/sluice /opt/sluice
RUN useradd --uid 10001 --no-create-home sluice && install -d -o sluice -g sluice /data /var/cache/sluice
ENV PATH=/opt/sluice/bin:$PATH XDG_CACHE_HOME=/var/cache
USER 10001
# The start-up cache is part of the image, so that no container has to record one.
RUN SLUICE_RECORD_STARTUP=now sluice --version
WORKDIR /data
VOLUME /data
EXPOSE 5432 8080
ENTRYPOINT ["sluice"]
CMD ["serve", "/data/database", "--listen=0.0.0.0", "--http-port=8080", \
     "--tls-cert=/etc/sluice/tls/tls.crt", "--tls-key=/etc/sluice/tls/tls.key"]
