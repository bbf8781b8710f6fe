# One Minecraft server under mcsteward. For a network, make one copy a server:
# replicas of this one would each have a world of their own.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: minecraft
spec:
  serviceName: minecraft-mcp
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: minecraft}
  template:
    metadata:
      labels: {app.kubernetes.io/name: minecraft}
    spec:
      # Longer than server.stopTimeout and server.termTimeout together.
      terminationGracePeriodSeconds: 300
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        # Otherwise every start would open .mcsteward, with its tokens, to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mcsteward
          # Build it from the Dockerfile, and name your registry here.
          image: mcsteward:local
          # Add --accept-eula if you agree to https://aka.ms/MinecraftEULA.
          args: [run]
          ports:
            - {name: game, containerPort: 25565}
            - {name: mcp, containerPort: 8765}
          # The heap takes three fifths of the memory limit, up to 8 GiB.
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
          # The first start downloads a server.
          startupProbe:
            httpGet: {path: /healthz, port: mcp, scheme: HTTPS}
            periodSeconds: 5
            failureThreshold: 180
          # mcsteward restarts the game server itself, so only the endpoint must answer.
          livenessProbe:
            httpGet: {path: /healthz, port: mcp, scheme: HTTPS}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: mcp, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: minecraft-mcp
spec:
  clusterIP: None
  # The endpoint is needed most while the game server is down.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: minecraft}
  ports:
    - {name: mcp, port: 8765, targetPort: mcp}
---
apiVersion: v1
kind: Service
metadata:
  name: minecraft
spec:
  type: LoadBalancer
  # The server then sees players' own addresses, which bans need.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: minecraft}
  ports:
    - {name: game, port: 25565, targetPort: game}
