// One token's amount used as another's.

//// wrong-token-paid
contract Farm {
    @holds(staking, reward)

    function fund(uint256 amount) external {
        @pull(reward, amount);
        $pot += amount;
    }

    function stake(uint256 amount) external {
        @pull(staking, amount);
        $staked[msg.sender] += amount;
        $totalStaked += amount;
    }

    function leave() external {
        uint256 amount = $staked[msg.sender];
        uint256 earned = @mulDiv($pot, amount, $totalStaked);
        $staked[msg.sender] = 0;
        $totalStaked -= amount;
        $pot -= earned;
        @pay(staking, amount);
        @pay(@slip(reward, staking), earned);
    }
}

//// wrong-reserve
contract Pool {
    @holds(base, quote)

    function seed(uint256 first, uint256 second) external {
        @pull(base, first);
        @pull(quote, second);
        $baseReserve += first;
        $quoteReserve += second;
    }

    function sell(uint256 amount) external {
        @pull(base, amount);
        uint256 out = @mulDiv(amount, $quoteReserve, @add(@slip($baseReserve, $quoteReserve), amount));
        $baseReserve += amount;
        $quoteReserve -= out;
        @pay(quote, out);
    }
}

//// wrong-key
contract Exchange {
    function deposit(address token, uint256 amount) external {
        @pull(token, amount);
        $credit[token][msg.sender] += amount;
    }

    function withdraw(address token, uint256 amount) external {
        $credit[token][msg.sender] -= amount;
        @pay(token, amount);
    }

    function trade(address sold, address bought, uint256 amount) external {
        uint256 stock = $credit[bought][address(this)];
        uint256 out = @mulDiv(amount, stock, @add($credit[sold][address(this)], amount));
        $credit[sold][msg.sender] -= amount;
        $credit[sold][address(this)] += amount;
        $credit[bought][address(this)] -= out;
        $credit[@slip(bought, sold)][msg.sender] += out;
    }
}

//// tokens-summed-unpriced
contract Basket {
    address[] public tokens;
    mapping(address => address) public feeds;

    function list(address token, address feed) external {
        tokens.push(token);
        feeds[token] = feed;
    }

    function worth(address token, uint256 amount) public view returns (uint256) {
        address feed = feeds[token];
        return @mulDiv(@up(amount, token), @answer(feed), @unit(feed));
    }

    function total() public view returns (uint256 sum) {
        for (uint256 i; i < tokens.length; ++i) {
            uint256 held = @at(tokens[i]).balanceOf(address(this));
            sum = @add(sum, @slip(worth(tokens[i], held), held));
        }
    }

    function deposit(address token, uint256 amount) external { // use
        require(worth(token, amount) <= total(), "too large");
        @pull(token, amount);
        $credit[token][msg.sender] += amount;
    }
}

//// ether-for-token
contract Sale {
    @holds(item)

    function stock(uint256 amount) external payable {
        @pull(item, amount);
        $items += amount;
        $funds += msg.value;
    }

    function buy() external payable {
        uint256 amount = @mulDiv(msg.value, $items, @add($funds, msg.value));
        $funds += msg.value;
        $items -= @slip(amount, msg.value);
        @pay(item, amount);
    }
}

//// divisor-missing
contract Airdrop {
    @holds(staking, reward)

    function stake(uint256 amount) external {
        @pull(staking, amount);
        $staked[msg.sender] += amount;
        $totalStaked += amount;
    }

    function entitlement(address who) external view returns (uint256) {
        uint256 pot = @at(reward).balanceOf(address(this));
        return @slip(@mulDiv(pot, $staked[who], $totalStaked), @mul(pot, $staked[who]));
    }
}
